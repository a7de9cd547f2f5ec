import { args, findChromium, sandbox } from "./chromium.js";

const options = { binary: findChromium(), args: sandbox ? args : [...args, "--no-sandbox"] };
console.log(JSON.stringify({ "goog:chromeOptions": options }));
