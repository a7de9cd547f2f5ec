// embed.html: one figure for an iframe. The fragment is a link's, and the query holds attributes.
import "./loader.js";

const figure = document.createElement("offset-lab");
for (const [name, value] of new URLSearchParams(location.search)) {
  if (["step", "lang", "theme", "controls", "autoplay"].includes(name)) figure.setAttribute(name, value);
}

const follow = () => figure.setAttribute("src", location.hash || "#");
addEventListener("hashchange", follow);
follow();
document.querySelector("main")?.append(figure);
