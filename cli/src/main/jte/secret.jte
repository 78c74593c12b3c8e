@import dev.kindred.cli.internal.view.PageLayout
@param PageLayout frame
<input type="hidden" name="csrf" value="${frame.formSecret()}">
