@import dev.kindred.cli.internal.admin.Display
@import dev.kindred.cli.internal.view.Difference
@param Difference.Run run
${run.start()}@if(run.omitted() > 0)<i class="faint"> … ${Display.number(run.omitted())} characters … </i>${run.end()}@endif