@import dev.kindred.cli.internal.admin.Display
@import dev.kindred.cli.internal.view.PageLayout
@import dev.kindred.cli.internal.view.SqlGrid
@import dev.kindred.datastore.internal.table.EntityTable
@import dev.kindred.datastore.internal.table.TableColumn
@import java.util.List
@param PageLayout frame
@param String sql
@param SqlGrid grid = null
@param List<EntityTable> tables = null
@param String problem = null
@template.layout(frame = frame, title = "Query", section = "Query", content = @`
  @template.languages(frame = frame, sql = true)
  <form class="row" action="/query">
    <input type="hidden" name="ns" value="${frame.namespace()}">
    <textarea class="code grows" name="sql" aria-label="SQL" rows="4" spellcheck="false" autofocus="${grid == null}"
              placeholder="select author_id, count(*) from post group by author_id">${sql.strip()}</textarea>
    <button>Run</button>
  </form>
  @if(problem != null)<p class="problem" role="alert">${problem}</p>@endif
  @if(grid != null)
    <div class="card">
      <table class="grid">
        <thead><tr>
          @for(int i = 0; i < grid.columns().size(); i++)<th class="name${grid.isNumeric(i) ? " number" : ""}">${grid.columns().get(i)}</th>@endfor
        </tr></thead>
        <tbody>
          @for(List<SqlGrid.Value> row : grid.rows())
            <tr>
              @for(SqlGrid.Value value : row)
                <td class="${value.type().equals("number") ? "number" : null}"><span class="value ${value.type()}" dir="auto" title="${value.text().length() > 30 ? value.text() : null}">${value.text()}</span></td>
              @endfor
            </tr>
          @endfor
        </tbody>
      </table>
    </div>
    <p class="faint" id="count">@if(grid.cut())The first ${Display.number(grid.rows().size())} rows. For all of them, use <code>bin/kindred sql</code>.@else${Display.number(grid.rows().size())} ${grid.rows().size() == 1 ? "row" : "rows"}@endif</p>
  @elseif(tables != null && tables.isEmpty())
    <p class="card empty">No tables.</p>
  @elseif(tables != null)
    <dl class="card padded facts" id="tables">
      @for(EntityTable table : tables)
        <dt><code>${table.toString()}</code></dt>
        <dd>${String.join(", ", table.columns().stream().map(TableColumn::name).toList())}</dd>
      @endfor
    </dl>
  @endif
`)
