// The plot shows the chosen metric, with its rows in the order that the tables have now.

const systemsInTableOrder = () => [...document.querySelectorAll(".results tbody tr")].map((row) => row.dataset.system);

address.watch(() => {
  const order = systemsInTableOrder();
  const placeOf = (row) => order.indexOf(row.dataset.system);
  for (const plot of document.querySelectorAll(".plot")) plot.hidden = plot.dataset.metric !== byId("metric").value;
  for (const rows of document.querySelectorAll(".plot:not([hidden]) .rows")) {
    rows.append(...[...rows.children].sort((one, other) => placeOf(one) - placeOf(other)));
  }
});
