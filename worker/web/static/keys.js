// Keyboard shortcuts. A key presses the control that has that key as its data-key.

const TEXT_FIELDS = "textarea, select, input:not([type=radio], [type=checkbox])";

function isShortcut(event, isTyping) {
  if (event.repeat || event.altKey) return false;
  const isEnter = event.key === "Enter";
  const isModified = event.ctrlKey || event.metaKey;
  if (isTyping || isModified) {
    // The one shortcut that works here is Ctrl+Enter in the reply, which saves.
    return isEnter && isModified && event.target.matches("textarea");
  }
  // Enter keeps its usual meaning on a link or a button.
  return !(isEnter && event.target.matches("a, button, summary"));
}

function press(control, focused) {
  // A button with data-confirm leaves the case, so its key only moves the focus to it and Enter
  // confirms. Words that are typed outside the reply by mistake then cannot set it off.
  if (control.matches("textarea, [type=search], [data-confirm]")) {
    control.focus();
    return;
  }
  if (focused.matches("[data-confirm]")) focused.blur();
  control.click();
}

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches(TEXT_FIELDS);
  if (isTyping && event.key === "Escape") {
    event.target.blur();
    return;
  }
  // If Enter were held down, it would go on to decide the next case too.
  if (event.repeat && event.key === "Enter" && !isTyping) event.preventDefault();
  if (!isShortcut(event, isTyping)) return;

  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const control = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (!control) return;
  event.preventDefault();
  press(control, event.target);
});
