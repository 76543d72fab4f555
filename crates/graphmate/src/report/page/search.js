// Shows only the rows that hold the text in the search box. Where cells mark their names, only those count.
for (const box of document.querySelectorAll(".searchable")) {
  const input = box.querySelector("input");
  const rows = [...box.querySelectorAll("tbody tr")];
  const texts = rows.map((row) => {
    const names = row.querySelectorAll("bdi");
    return [...(names.length ? names : row.cells)].map((part) => part.textContent).join("\n").toLowerCase();
  });
  const filter = () => {
    const wanted = input.value.trim().toLowerCase();
    rows.forEach((row, index) => (row.hidden = !texts[index].includes(wanted)));
    const shown = rows.filter((row) => !row.hidden).length;
    box.querySelector("output").textContent =
      `${shown.toLocaleString("en")} of ${rows.length.toLocaleString("en")} rows`;
  };
  input.addEventListener("input", filter);
  filter();
}
