@import dev.kindred.cli.internal.admin.Display
@import dev.kindred.cli.internal.view.PageLayout
@import dev.kindred.cli.internal.view.Links
@import dev.kindred.datastore.internal.engine.Inventory
@import java.util.List
@param PageLayout frame
@param List<Inventory.Size> sizes
@template.layout(frame = frame, title = "Storage", section = "Storage", content = @`
  <header><h1>Storage</h1></header>
  <p class="faint">The bytes of keys and values in all namespaces, without the overhead of the files or the database.</p>
  <dl class="tiles">
    <div class="card"><dt>Entities</dt><dd>${Display.number(sizes.stream().mapToLong(Inventory.Size::entities).sum())}</dd></div>
    <div class="card"><dt><span class="swatch first"></span>Data</dt><dd>${Display.bytes(sizes.stream().mapToLong(Inventory.Size::entityBytes).sum())}</dd></div>
    <div class="card"><dt><span class="swatch second"></span>Indexes</dt><dd>${Display.bytes(sizes.stream().mapToLong(Inventory.Size::indexBytes).sum())}</dd></div>
  </dl>
  <div class="card">
    <table>
      <thead><tr><th>Kind</th><th class="wide">Size</th><th class="number">Entities</th><th class="number">Data</th><th class="number">Indexes</th></tr></thead>
      <tbody>
        @for(Inventory.Size size : sizes)
          <tr>
            <td class="whole"><a href="${Links.to("/kind", "ns", size.namespace(), "name", size.kind())}">${size.namespace().isEmpty() ? "" : size.namespace() + ":"}${size.kind()}</a></td>
            <td>@template.bar(first = size.entityBytes(), second = size.indexBytes(), most = sizes.get(0).entityBytes() + sizes.get(0).indexBytes())</td>
            <td class="number">${Display.number(size.entities())}</td>
            <td class="number">${Display.bytes(size.entityBytes())}</td>
            <td class="number">${Display.bytes(size.indexBytes())}</td>
          </tr>
        @endfor
      </tbody>
    </table>
  </div>
`)
