@import dev.kindred.cli.internal.view.Cell
@import dev.kindred.cli.internal.view.KeyTree
@import dev.kindred.cli.internal.view.Nested
@import dev.kindred.cli.internal.view.PageLayout
@import dev.kindred.cli.internal.view.Links
@import dev.kindred.datastore.Entity
@import dev.kindred.datastore.Key
@import dev.kindred.datastore.KeyText
@param PageLayout frame
@param Key key
@param Entity entity = null
@param KeyTree family
@param boolean history
@template.layout(frame = frame, title = KeyText.format(key), kind = key.kind(), content = @`
  <header>
    <h1 class="key">${KeyText.format(key)}</h1>
    @if(history)<a class="button quiet" href="${Links.to("/revisions", key)}">Revisions</a>@endif
    @if(entity != null && !frame.readOnly())
      <a class="button quiet danger" href="${Links.to("/delete", key)}">Delete</a>
      <a class="button" href="${Links.to("/edit", key)}">Edit</a>
    @endif
  </header>
  <div class="columns">
    <section>
      @if(entity == null)
        <p class="card empty">No entity has this key.</p>
      @else
        <div class="card">
          <table>
            <thead><tr><th>Property</th><th class="wide">Value</th><th>Type</th></tr></thead>
            <tbody>
              @for(String name : entity.properties().keySet())
                !{var cell = Cell.full(entity.get(name));}
                <tr>
                  <th class="name" scope="row">${name}</th>
                  <td>@template.cell(cell = cell)</td>
                  <td class="faint whole">${cell.type()}@if(!entity.isIndexed(name)), unindexed@endif</td>
                </tr>
                !{var all = Nested.in(name, entity.get(name)); int shown = Math.min(all.size(), 101);}
                @for(Nested nested : all.subList(1, shown))
                  !{var inner = Cell.brief(nested.value());}
                  <tr class="nested">
                    <th class="name" scope="row">${nested.path()}</th>
                    <td>@template.cell(cell = inner)</td>
                    <td class="faint whole">${inner.type()}</td>
                  </tr>
                @endfor
                @if(all.size() > shown)<tr class="nested"><th class="faint" colspan="3">and ${all.size() - shown} more values</th></tr>@endif
              @endfor
            </tbody>
          </table>
        </div>
        <dl class="facts faint">
          <dt>Version</dt><dd><code>${entity.version()}</code></dd>
          <dt>Web-safe key</dt><dd><code>${key.toWebSafe()}</code></dd>
        </dl>
      @endif
    </section>
    <aside class="card padded">
      <h2 class="label">Ancestors and children</h2>
      <ul class="tree">@template.family(family = family, current = key)</ul>
    </aside>
  </div>
`)
