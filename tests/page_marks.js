// The dots and levels of each panel in a picture, read off its axes as a reader would.
svg => [...svg.querySelectorAll("g[id^=axes_]")].map(panel => {
  const at = mark => [mark.x.baseVal.value, mark.y.baseVal.value];
  const scale = (side, within) => {
    const ticks = [...within.querySelectorAll(`g[id^=${"xy"[side]}tick_]`)].filter(tick => tick.querySelector("text"));
    const [first, last] = [ticks[0], ticks.at(-1)].map(tick => ({
      place: at(tick.querySelector("use"))[side],
      value: Number(tick.querySelector("text").textContent.replace("−", "-")),
    }));
    return place => first.value + ((place - first.place) * (last.value - first.value)) / (last.place - first.place);
  };
  const x = scale(0, svg), y = scale(1, panel); // the panels share their x axis
  const read = ([across, down]) => [x(across), y(down)];
  const ends = path => [0, path.getTotalLength()].map(length => path.getPointAtLength(length));
  return {
    words: [...panel.querySelectorAll("text")].map(text => text.textContent),
    dots: [...panel.querySelectorAll("g[id=dots] use")].map(at).map(read),
    levels: [...panel.querySelectorAll("g[id=level] path")].map(path => ends(path).map(end => read([end.x, end.y]))),
  };
})
