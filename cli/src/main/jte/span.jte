@import dev.kindred.cli.internal.admin.Display
@import dev.kindred.cli.internal.view.Difference
@param Difference.Span span
${span.start()}@if(span.omitted() > 0)<i class="faint"> … ${Display.number(span.omitted())} characters … </i>${span.end()}@endif