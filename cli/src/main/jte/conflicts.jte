@import dev.kindred.cli.internal.admin.Display
@import dev.kindred.cli.internal.view.PageLayout
@import dev.kindred.datastore.Key
@import java.util.Map
@param PageLayout frame
@param Map<Key, Long> groups
@template.layout(frame = frame, title = "Conflicts", section = "Conflicts", content = @`
  <header><h1>Conflicts</h1></header>
  <p class="faint">The entity groups in which commits have lost most races. Spread such writes over more entities, as a sharded counter does.</p>
  @if(groups.isEmpty())
    <p class="card empty">No commit has met a conflict.</p>
  @else
    <div class="card">
      <table>
        <thead><tr><th>Group</th><th class="wide"></th><th class="number">Conflicts</th></tr></thead>
        <tbody>
          @for(Key root : groups.keySet())
            <tr>
              <td class="whole">@template.keyLink(key = root)</td>
              <td>@template.bar(first = groups.get(root), most = groups.values().iterator().next())</td>
              <td class="number">${Display.number(groups.get(root))}</td>
            </tr>
          @endfor
        </tbody>
      </table>
    </div>
  @endif
`)
