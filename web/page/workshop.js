// Starts workshop.html, which is the playground or a course, as its address says.
import "../course/untouched.js";
import { builtIn, isOfCourse } from "../course/address.js";

const isCourse = isOfCourse(location.hash) || (!location.hash && !history.state && builtIn().textContent !== "null");

// The two share no state, so going from one to the other starts the page anew.
addEventListener("popstate", (event) => {
  if (isOfCourse(location.hash) === isCourse) return;
  event.stopImmediatePropagation();
  location.reload();
});

if (isCourse) {
  document.querySelector("head > style")?.remove();
  document.body.replaceChildren();
  await import("../course/main.js");
} else await import("./main.js");
