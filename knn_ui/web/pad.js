// The strokes outlive a change of page, as the picture made from them does.
const memory = (window.knnPad ??= { generation: null, strokes: [] });

export default function ({ data: generation, parentElement, setTriggerValue }) {
  const pad = parentElement.querySelector(".pad");
  const canvas = pad.querySelector("canvas");
  const pen = canvas.getContext("2d");
  if (memory.generation !== generation) Object.assign(memory, { generation, strokes: [] });
  const { strokes } = memory;

  function paint() {
    Object.assign(pen, { fillStyle: "#fff", lineWidth: 14, lineCap: "round", lineJoin: "round" });
    pen.fillRect(0, 0, canvas.width, canvas.height);
    for (const stroke of strokes) {
      pen.beginPath();
      pen.moveTo(stroke[0][0] + 0.1, stroke[0][1]);
      stroke.forEach((point) => pen.lineTo(...point));
      pen.stroke();
    }
    pad.querySelector("span").hidden = strokes.length > 0;
  }

  function send() {
    paint();
    setTriggerValue("png", strokes.length ? canvas.toDataURL("image/png") : "empty");
  }

  function extend(event) {
    const box = canvas.getBoundingClientRect();
    const scale = canvas.width / box.width;
    strokes.at(-1).push([(event.clientX - box.left) * scale, (event.clientY - box.top) * scale]);
    paint();
  }

  canvas.onpointerdown = (event) => {
    if (!event.isPrimary || event.button) return;
    canvas.setPointerCapture(event.pointerId);
    strokes.push([]);
    extend(event);
  };
  canvas.onpointermove = (event) => {
    if (event.isPrimary && canvas.hasPointerCapture(event.pointerId)) extend(event);
  };
  canvas.onlostpointercapture = send;
  pad.querySelector("[name=undo]").onclick = () => send(strokes.pop());
  pad.querySelector("[name=clear]").onclick = () => send(strokes.splice(0));
  paint();
}
