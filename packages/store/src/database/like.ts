/** A pattern in which `*` stands for any characters, as the operand of `like`. */
export const likePattern = (pattern: string): string => pattern.replace(/[\\%_]/g, '\\$&').replace(/\*+/g, '%');
