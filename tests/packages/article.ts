// Compiled against the installed package: what an article may write, and what it may not.
import "offset-lab";

const figure = document.createElement("offset-lab");
figure.addEventListener("offsetlab-change", (event) => event.detail.step.toFixed());
await figure.go(2);
(await figure.ask("end orders/0")).toUpperCase();
// @ts-expect-error A step is a number.
await figure.go("2");
