// Runs before VS Code does, in tests, to spare the browser work that no test observes.
/* global document, window */
(() => {
  // A transparent page is laid out and takes clicks, but is never painted.
  const unpainted = new window.CSSStyleSheet();
  unpainted.replaceSync('html:not([data-painted]) { opacity: 0 }');
  document.adoptedStyleSheets.push(unpainted);

  // VS Code takes each message from its server as a Blob, and reading that
  // is a round trip through two other processes. These pass the bytes on instead.
  window.WebSocket = class extends window.WebSocket {
    constructor(...parameters) {
      super(...parameters);
      this.binaryType = 'arraybuffer';
    }
  };
  window.FileReader = class extends window.FileReader {
    readAsArrayBuffer(data) {
      if (data instanceof ArrayBuffer) window.queueMicrotask(() => this.onload({ target: { result: data } }));
      else super.readAsArrayBuffer(data);
    }
  };
})();
