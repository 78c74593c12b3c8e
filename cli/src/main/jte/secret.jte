@import dev.kindred.cli.internal.view.Frame
@param Frame frame
<input type="hidden" name="csrf" value="${frame.formSecret()}">
