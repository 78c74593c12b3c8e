@import dev.kindred.cli.internal.admin.Admin
@import dev.kindred.cli.internal.admin.Display
@import dev.kindred.cli.internal.admin.ApiJson
@import dev.kindred.cli.internal.view.PageLayout
@import dev.kindred.datastore.IndexStatus
@import dev.kindred.datastore.IndexSuggestion
@import java.util.Locale
@import java.util.Map
@param PageLayout frame
@param Admin.Indexes indexes
@param Map<String, Long> totals
@param String text = ""
@param String problem = null
@param Boolean doubted = false
@template.layout(frame = frame, title = "Indexes", section = "Indexes", content = @`
  <header>
    <h1>Indexes</h1>
    @if(!totals.isEmpty())<a class="button quiet" href="${frame.link("/indexes")}">Refresh</a>@endif
  </header>
  @if(problem != null)<p class="problem" role="alert">${problem}</p>@endif
  <p class="faint">Each indexed property has an index of its own. These are declared beyond that, for all namespaces.</p>
  @if(indexes.declared().isEmpty())
    <p class="card empty">No index is declared.</p>
  @else
    <div class="card">
      <table id="declared">
        <thead><tr><th>Index</th><th>State</th><th class="wide">Note</th><th>Last needed</th><th></th></tr></thead>
        <tbody>
          @for(IndexStatus status : indexes.declared())
            <tr>
              <td class="whole"><code>${status.index().toString()}</code></td>
              <td><span class="tag${status.state() == IndexStatus.State.READY ? "" : " warning"}">${status.state().name().toLowerCase(Locale.ROOT)}</span></td>
              <td class="faint">
                @if(status.state() == IndexStatus.State.BUILDING)<progress value="${status.entitiesDone()}" max="${totals.get(status.index().kind())}"></progress>@endif
                ${Display.note(status)}
              </td>
              <td class="faint whole">${Display.day(status.lastNeeded())}</td>
              <td class="number">
                @if(!frame.readOnly() && status.state() != IndexStatus.State.DROPPING)
                  <details>
                    <summary>Drop</summary>
                    <form method="post" action="${frame.link("/indexes/drop")}">
                      @template.secret(frame = frame)
                      <button class="danger small" name="json" value="${ApiJson.JSON.writeValueAsString(status.index())}">Drop ${status.enforces() ? "the constraint" : "the index"}</button>
                    </form>
                  </details>
                @endif
              </td>
            </tr>
          @endfor
        </tbody>
      </table>
    </div>
  @endif
  @if(!frame.readOnly())
    <form class="row" method="post" action="${frame.link("/indexes/build")}">
      @template.secret(frame = frame)
      <input class="code grows" name="text" value="${text}" aria-label="A new index" placeholder="Post(tags, likes desc)" required>
      <button>Build</button>
      @if(doubted)<button class="quiet" name="anyway" value="true">Build anyway</button>@endif
    </form>
  @endif
  <h2>Suggested by queries</h2>
  @if(indexes.suggested().isEmpty())
    <p class="card empty">No query has lacked an index.</p>
  @else
    <div class="card">
      <table id="suggested">
        <thead><tr><th>Index</th><th class="wide">In JPA</th><th class="number">Queries</th><th class="number">Rows read</th><th></th></tr></thead>
        <tbody>
          @for(IndexSuggestion suggestion : indexes.suggested())
            <tr>
              <td class="whole"><code>${suggestion.index().toString()}</code></td>
              <td class="faint"><code>${suggestion.index().toAnnotation()}</code></td>
              <td class="number">${Display.number(suggestion.queries())}</td>
              <td class="number">${Display.number(suggestion.rowsRead())}</td>
              <td class="number">@template.buildIndex(frame = frame, index = suggestion.index())</td>
            </tr>
          @endfor
        </tbody>
      </table>
    </div>
  @endif
`)
