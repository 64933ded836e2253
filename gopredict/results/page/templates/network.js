const lines = [...document.querySelectorAll("svg line")];
const nodes = [...document.querySelectorAll("svg g")];

for (const box of document.querySelectorAll("input[data-kind]")) {
  box.addEventListener("change", () => {
    for (const line of lines) if (line.dataset.kind === box.dataset.kind) line.toggleAttribute("hidden", !box.checked);
  });
}

function highlight(chosen) {
  const own = lines.filter((line) => line.dataset.ends.split(" ").includes(chosen));
  const near = new Set([chosen, ...own.flatMap((line) => line.dataset.ends.split(" "))]);
  for (const line of lines) line.classList.toggle("faded", Boolean(chosen) && !own.includes(line));
  for (const node of nodes) node.classList.toggle("faded", Boolean(chosen) && !near.has(node.dataset.node));
}

for (const node of nodes) {
  node.addEventListener("pointerenter", () => highlight(node.dataset.node));
  node.addEventListener("pointerleave", () => highlight(""));
}
