// Code that comes from a bytecode cache cannot call import() itself.
module.exports = (url) => import(url);
