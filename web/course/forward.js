// Opened from a disk, a page can load no modules and no wasm. The one file beside it has them inside.
if (location.protocol === "file:") {
  const hasCourse = document.getElementById("course")?.textContent !== "null";
  location.replace(`workshop.html${location.hash || (hasCourse ? "" : "#build")}`);
}
