@import dev.kindred.cli.internal.admin.Wire
@import dev.kindred.cli.internal.view.Frame
@import dev.kindred.datastore.Index
@param Frame frame
@param Index index
@if(!frame.readOnly())
  <form method="post" action="${frame.link("/indexes/build")}">
    @template.secret(frame = frame)
    <button class="quiet small" name="json" value="${Wire.JSON.writeValueAsString(index)}">Build</button>
  </form>
@endif
