// A key presses the control that has it as its data-key.

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
  const modified = event.ctrlKey || event.metaKey;
  if (typing && event.key === "Escape") return event.target.blur();
  const savingFromTheReply = event.key === "Enter" && modified && event.target.matches("textarea");
  // A held key would go on to decide the next case too.
  if (event.repeat && event.key === "Enter" && !typing) return event.preventDefault();
  if (event.repeat || event.altKey || ((typing || modified) && !savingFromTheReply)) return;
  if (event.key === "Enter" && event.target.matches("a, button, summary")) return;

  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const control = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (!control) return;
  event.preventDefault();
  // What leaves the case waits for Enter, so that words typed outside the reply cannot set it off.
  if (control.matches("textarea, [type=search], [data-confirm]")) return control.focus();
  if (event.target.matches("[data-confirm]")) event.target.blur();
  control.click();
});
