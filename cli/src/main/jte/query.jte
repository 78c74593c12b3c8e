@import dev.kindred.cli.internal.admin.Display
@import dev.kindred.cli.internal.view.PageLayout
@import dev.kindred.cli.internal.view.Grid
@import java.util.List
@param PageLayout frame
@param String gql
@param Grid grid = null
@param String problem = null
@param List<String> hints = List.of()
@template.layout(frame = frame, title = "Query", section = "Query", content = @`
  @template.languages(frame = frame, sql = false)
  <form class="row" action="/query">
    <input type="hidden" name="ns" value="${frame.namespace()}">
    <input class="code grows" name="gql" aria-label="GQL" value="${gql}" spellcheck="false" autofocus="${grid == null}"
           placeholder="SELECT * FROM Post WHERE tags = 'java' ORDER BY likes DESC">
    <button>Run</button>
  </form>
  @if(problem != null)<p class="problem" role="alert">${problem}</p>@endif
  @template.hints(hints = hints)
  @if(grid != null)
    !{var explanation = grid.explanation();}
    <dl class="card padded facts" id="plan">
      <dt>Plan</dt><dd>${explanation.plan()}</dd>
      <dt>Read</dt><dd>${Display.number(explanation.indexEntriesRead())} index entries and ${Display.entities(explanation.entitiesRead())} for this page</dd>
      @if(explanation.suggestedIndex() != null)
        <dt>Index to add</dt>
        <dd class="row"><code>${explanation.suggestedIndex().toString()}</code>@template.buildIndex(frame = frame, index = explanation.suggestedIndex())</dd>
      @endif
    </dl>
    @template.grid(grid = grid, link = frame.link("/query", "gql", gql))
  @else
    <dl class="card padded facts">
      <dt>Filter and sort</dt><dd><code>SELECT * FROM Post WHERE likes &gt;= 10 AND tags IN ('java', 'jpa') ORDER BY likes DESC LIMIT 20</code></dd>
      <dt>Times</dt><dd><code>SELECT title FROM Post WHERE published &gt; DATETIME('2026-01-31 09:30:00')</code></dd>
      <dt>Descendants</dt><dd><code>SELECT * WHERE ANCESTOR IS KEY('Post', 7)</code></dd>
      <dt>By key</dt><dd><code>SELECT * FROM User WHERE __key__ = KEY('User', 'ada')</code></dd>
    </dl>
  @endif
`)
