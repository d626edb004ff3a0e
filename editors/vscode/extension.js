const { LanguageClient } = require("vscode-languageclient/node");

const client = new LanguageClient("talcheck", { command: "talcheck", args: ["lsp"] }, { documentSelector: ["tal"] });

exports.activate = () => client.start();
exports.deactivate = () => client.stop();
