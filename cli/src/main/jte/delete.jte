@import dev.kindred.cli.internal.admin.Admin
@import dev.kindred.cli.internal.admin.Display
@import dev.kindred.cli.internal.view.KeyTree
@import dev.kindred.cli.internal.view.PageLayout
@import dev.kindred.cli.internal.view.Links
@import dev.kindred.datastore.Key
@import dev.kindred.datastore.KeyText
@param PageLayout frame
@param Key key
@param long version
@param Admin.Deletion deletion
@param String problem = null
@template.layout(frame = frame, title = "Delete " + KeyText.format(key), kind = key.kind(), content = @`
  <header><h1>Delete ${KeyText.format(key)}</h1></header>
  @if(problem != null)<p class="problem" role="alert">${problem}</p>@endif
  <form method="post" action="${Links.to("/delete", key)}">
    @template.secret(frame = frame)
    <input type="hidden" name="version" value="${version}">
    <input type="hidden" name="preview" value="${deletion.hashCode()}">
    <p class="row">
      <button class="danger" disabled="${problem != null || frame.readOnly() || deletion.entities() == 0}">Delete ${Display.entities(deletion.entities())}</button>
      <a class="button quiet" href="${Links.to("/entity", key)}">Cancel</a>
      <span class="faint">An entity takes along all that it owns. Descendants that it does not own stay.</span>
    </p>
  </form>
  <div class="card padded">
    <h2 class="label">What goes@if(deletion.entities() > deletion.keys().size()): the first ${Display.number(deletion.keys().size())}@endif</h2>
    <ul class="tree">@template.family(family = KeyTree.of(key, deletion.keys()).at(key), current = key)</ul>
  </div>
  !{var referrers = deletion.keys().stream().filter(each -> !each.isWithin(key)).toList();}
  @if(!referrers.isEmpty() || deletion.cleared() > 0)
    <div class="card padded">
      <h2 class="label">What refers to it@if(!referrers.isEmpty()), and goes too@endif</h2>
      <ul class="tree">@for(Key referrer : referrers)<li>@template.keyLink(key = referrer)</li>@endfor</ul>
      @if(deletion.cleared() > 0)<p class="faint">A reference is set to null in ${Display.entities(deletion.cleared())}.</p>@endif
    </div>
  @endif
`)
