@import dev.kindred.cli.internal.admin.Display
@import dev.kindred.cli.internal.view.Descendants
@import dev.kindred.cli.internal.view.PageLayout
@import dev.kindred.cli.internal.view.Links
@import dev.kindred.datastore.Key
@import dev.kindred.datastore.KeyText
@import dev.kindred.datastore.Transaction
@param PageLayout frame
@param Key key
@param long version
@param Transaction.Deletions deletion
@param String problem = null
@template.layout(frame = frame, title = "Delete " + KeyText.format(key), kind = key.kind(), content = @`
  <header><h1>Delete ${KeyText.format(key)}</h1></header>
  @if(problem != null)<p class="problem" role="alert">${problem}</p>@endif
  <form method="post" action="${Links.to("/delete", key)}">
    @template.secret(frame = frame)
    <input type="hidden" name="version" value="${version}">
    <input type="hidden" name="preview" value="${deletion.hashCode()}">
    <p class="row">
      <button class="danger" disabled="${problem != null || frame.readOnly() || deletion.deleted().size() == 0}">Delete ${Display.entities(deletion.deleted().size())}</button>
      <a class="button quiet" href="${Links.to("/entity", key)}">Cancel</a>
      <span class="faint">An entity takes along all that it owns. Descendants that it does not own stay.</span>
    </p>
  </form>
  <div class="card padded">
    <h2 class="label">What goes</h2>
    <ul class="tree">@template.family(family = Descendants.among(key, deletion.deleted()), current = key)</ul>
  </div>
  @template.referrers("referrers", "What refers to it, and goes too", deletion.deleted().stream().filter(each -> !each.isWithin(key)).toList())
  @template.referrers("cleared", "What stays, and loses its reference", deletion.referrers())
`)
