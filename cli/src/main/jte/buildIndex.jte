@import dev.kindred.cli.internal.admin.ApiJson
@import dev.kindred.cli.internal.view.PageLayout
@import dev.kindred.datastore.Index
@param PageLayout frame
@param Index index
@if(!frame.readOnly())
  <form method="post" action="${frame.link("/indexes/build")}">
    @template.secret(frame = frame)
    <button class="quiet small" name="json" value="${ApiJson.JSON.writeValueAsString(index)}">Build</button>
  </form>
@endif
