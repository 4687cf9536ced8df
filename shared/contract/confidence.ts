export const confidence = {};
