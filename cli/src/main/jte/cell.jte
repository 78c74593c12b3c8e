@import dev.kindred.cli.internal.view.Cell
@param Cell cell
@if(cell.key() != null)@template.keyLink(key = cell.key())@else<span class="value ${cell.type()}" dir="auto">${cell.text()}</span>@endif
