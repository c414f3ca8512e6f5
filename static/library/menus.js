// An open menu closes on Escape, and when the pointer or the focus goes elsewhere.

const openMenu = () => document.querySelector(".dropdown[open]");

for (const type of ["click", "focusin"]) {
  document.addEventListener(type, ({ target }) => {
    if (!openMenu()?.contains(target)) openMenu()?.removeAttribute("open");
  });
}

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  openMenu()?.querySelector("summary").focus();
  openMenu()?.removeAttribute("open");
});
