@import dev.kindred.cli.internal.admin.Display
@import dev.kindred.cli.internal.view.PageLayout
@import dev.kindred.cli.internal.view.KindSummary
@import dev.kindred.datastore.Statistics
@import java.util.List
@param PageLayout frame
@param List<KindSummary> kinds
@param Statistics statistics
@template.layout(frame = frame, title = "Overview", section = "Overview", content = @`
  <header>
    <h1>Overview @if(!frame.namespace().isEmpty())<span class="faint">of ${frame.namespace()}</span>@endif</h1>
    <a class="button quiet" href="/export">Download an export</a>
  </header>
  @if(kinds.isEmpty())
    <p class="card empty">This namespace has no entities.</p>
  @else
    <div class="card">
      <table>
        <thead><tr><th>Kind</th><th class="number">Entities</th><th class="wide">Declared</th></tr></thead>
        <tbody>
          @for(KindSummary kind : kinds)
            <tr>
              <td class="whole"><a href="${frame.link("/kind", "name", kind.name())}">${kind.name()}</a></td>
              <td class="number">${kind.count()}</td>
              <td>@for(String trait : kind.traits())<span class="tag">${trait}</span> @endfor</td>
            </tr>
          @endfor
        </tbody>
      </table>
    </div>
  @endif
  <h2>Since this process opened the store</h2>
  <dl class="tiles">
    <div class="card"><dt>Commits</dt><dd>${Display.number(statistics.commits())}</dd></div>
    <div class="card"><dt>Conflicts</dt><dd>${Display.number(statistics.conflicts())}</dd></div>
    <div class="card"><dt>Queries</dt><dd>${Display.number(statistics.queries())}</dd></div>
    <div class="card"><dt>Queries that lacked an index</dt><dd>${Display.number(statistics.queriesWithoutIndex())}</dd></div>
  </dl>
`)
