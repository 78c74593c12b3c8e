@import dev.kindred.cli.internal.admin.Display
@import dev.kindred.cli.internal.view.Grid
@param Grid grid
@param String link
@if(grid.lines().isEmpty())
  <p class="card empty">No entities.</p>
@else
  <div class="card">
    <table class="grid">
      <thead><tr>
        <th>Key</th>
        @for(String column : grid.columns())<th class="name${grid.isNumeric(column) ? " number" : ""}">${column}</th>@endfor
      </tr></thead>
      <tbody>
        @for(Grid.Line line : grid.lines())
          <tr>
            <td>@template.keyLink(key = line.key())</td>
            @for(String column : grid.columns())
              <td class="${grid.isNumeric(column) ? "number" : null}">@if(line.cells().containsKey(column))@template.cell(cell = line.cells().get(column))@endif</td>
            @endfor
          </tr>
        @endfor
      </tbody>
    </table>
  </div>
@endif
<div class="row pager">
  @if(!grid.lines().isEmpty())<span class="faint">${Display.number(grid.before() + 1)} to ${Display.number(grid.before() + grid.lines().size())}</span>@endif
  @if(grid.allColumns() > grid.columns().size())
    !{var page = link + (grid.start() == null ? "" : "&after=" + grid.start() + "&before=" + grid.before()) + "&column=";}
    <span class="faint" id="columns">Columns ${grid.firstColumn() + 1} to ${grid.firstColumn() + grid.columns().size()} of ${Display.number(grid.allColumns())}</span>
    @if(grid.firstColumn() > 0)<a class="button quiet" href="${page}${Math.max(0, grid.firstColumn() - Grid.COLUMNS)}">Previous columns</a>@endif
    @if(grid.firstColumn() + Grid.COLUMNS < grid.allColumns())<a class="button quiet" href="${page}${grid.firstColumn() + Grid.COLUMNS}">Next columns</a>@endif
  @endif
  @if(grid.before() > 0)<a class="button quiet" href="${link}">First page</a>@endif
  @if(grid.next() != null)<a class="button quiet" rel="next" href="${link}&after=${grid.next().toString()}&before=${grid.before() + grid.lines().size()}">Next page</a>@endif
</div>
