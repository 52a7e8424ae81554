/** Scrolls `box` until `item` is in it. `scrollIntoView` would move the page as well. */
export function reveal(box: HTMLElement | null, item: Element | null | undefined): void {
  if (!box || !item) return;
  const [outer, inner] = [box.getBoundingClientRect(), item.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    box.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 2;
  }
  // A line of source may be wider than its box, and is then left where it is.
  if (inner.width < outer.width && (inner.left < outer.left || inner.right > outer.right)) {
    box.scrollLeft += inner.left - outer.left - (outer.width - inner.width) / 2;
  }
}
