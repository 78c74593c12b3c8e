@import dev.kindred.cli.internal.view.PageLayout
@import java.util.UUID
@param PageLayout frame
<input type="hidden" name="csrf" value="${frame.formSecret()}">
<input type="hidden" name="form" value="${UUID.randomUUID().toString()}">
