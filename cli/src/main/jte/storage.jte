@import dev.kindred.cli.internal.admin.Show
@import dev.kindred.cli.internal.view.Frame
@import dev.kindred.cli.internal.view.Links
@import dev.kindred.datastore.Inventory
@import java.util.List
@param Frame frame
@param List<Inventory.Size> sizes
@template.layout(frame = frame, title = "Storage", section = "Storage", content = @`
  <header><h1>Storage</h1></header>
  <p class="faint">The bytes of keys and values in all namespaces, without the overhead of the files or the database.</p>
  <dl class="tiles">
    <div class="card"><dt>Entities</dt><dd>${Show.number(sizes.stream().mapToLong(Inventory.Size::entities).sum())}</dd></div>
    <div class="card"><dt><span class="swatch first"></span>Data</dt><dd>${Show.bytes(sizes.stream().mapToLong(Inventory.Size::entityBytes).sum())}</dd></div>
    <div class="card"><dt><span class="swatch second"></span>Indexes</dt><dd>${Show.bytes(sizes.stream().mapToLong(Inventory.Size::indexBytes).sum())}</dd></div>
  </dl>
  <div class="card">
    <table>
      <thead><tr><th>Kind</th><th class="wide">Size</th><th class="number">Entities</th><th class="number">Data</th><th class="number">Indexes</th></tr></thead>
      <tbody>
        @for(Inventory.Size size : sizes)
          <tr>
            <td class="whole"><a href="${Links.to("/kind", "ns", size.namespace(), "name", size.kind())}">${size.namespace().isEmpty() ? "" : size.namespace() + ":"}${size.kind()}</a></td>
            <td>@template.bar(first = size.entityBytes(), second = size.indexBytes(), most = sizes.get(0).entityBytes() + sizes.get(0).indexBytes())</td>
            <td class="number">${Show.number(size.entities())}</td>
            <td class="number">${Show.bytes(size.entityBytes())}</td>
            <td class="number">${Show.bytes(size.indexBytes())}</td>
          </tr>
        @endfor
      </tbody>
    </table>
  </div>
`)
