export const reflexes = {};
