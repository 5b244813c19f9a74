// Wine 8 lacks the socket option for the keep-alive delay, and so fails each connection that `fetch` opens.
process.getBuiltinModule('net').Socket.prototype.setKeepAlive = function () {
  return this;
};
