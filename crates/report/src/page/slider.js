// An element's data-steps lists "step style" pairs; each style holds until the next.
for (const slider of document.querySelectorAll(".slider")) {
  const range = slider.querySelector("input");
  const captions = slider.querySelectorAll("li");
  const parts = [...slider.parentElement.querySelectorAll("[data-steps]")].map((element) => ({
    element,
    changes: element.dataset.steps.split("|"),
  }));
  const show = () => {
    const step = range.valueAsNumber;
    slider.querySelector("output").textContent = captions[step].textContent;
    for (const { element, changes } of parts) {
      const change = changes.findLast((change) => parseInt(change) <= step);
      element.style.cssText = change.slice(change.indexOf(" ") + 1);
    }
  };
  range.addEventListener("input", show);
  show();
}
