/** Ukrainian names are typed with any of these, depending on the keyboard. */
export const APOSTROPHES = /['’ʼ`‘]/g;
