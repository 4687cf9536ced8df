export const episodes = {};
