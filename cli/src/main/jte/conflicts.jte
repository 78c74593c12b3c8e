@import dev.kindred.cli.internal.admin.Display
@import dev.kindred.cli.internal.view.PageLayout
@import dev.kindred.datastore.Key
@import dev.kindred.datastore.LockMonitor
@import java.util.List
@import java.util.Map
@param PageLayout frame
@param Map<Key, Long> groups
@param List<LockMonitor.Waiter> waiters
@param Map<Key, LockMonitor.Waits> waits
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
  <h2>Waiting for a lock</h2>
  @if(waiters.isEmpty())
    <p class="card empty">Nobody is waiting.</p>
  @else
    <div class="card">
      <table id="waiters">
        <thead><tr><th>Entity</th><th>Lock</th><th>Who waits</th><th>Held by</th><th class="number">So far</th></tr></thead>
        <tbody>
          @for(LockMonitor.Waiter waiter : waiters)
            <tr>
              <td class="whole">@if(waiter.key().isComplete())@template.keyLink(key = waiter.key())@else all of ${waiter.key().kind()}@endif</td>
              <td>${waiter.exclusive() ? "exclusive" : "shared"}</td>
              <td>${waiter.waiter()}</td>
              <td>${String.join("; ", waiter.holders())}</td>
              <td class="number">${Display.millis(waiter.waited())}</td>
            </tr>
          @endfor
        </tbody>
      </table>
    </div>
  @endif
  <h2>Past waits</h2>
  @if(waits.isEmpty())
    <p class="card empty">No wait for a lock has been recorded.</p>
  @else
    <div class="card">
      <table id="waits">
        <thead><tr><th class="wide">Entity</th><th class="number">Waits</th><th class="number">In all</th></tr></thead>
        <tbody>
          @for(Key key : waits.keySet())
            <tr>
              <td class="whole">@template.keyLink(key = key)</td>
              <td class="number">${Display.number(waits.get(key).count())}</td>
              <td class="number">${Display.millis(waits.get(key).waited())}</td>
            </tr>
          @endfor
        </tbody>
      </table>
    </div>
  @endif
`)
