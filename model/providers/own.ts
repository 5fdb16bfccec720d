export const ownOperations = [] as const;
