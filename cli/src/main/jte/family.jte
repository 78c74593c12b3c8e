@import dev.kindred.cli.internal.view.Family
@import dev.kindred.cli.internal.view.Links
@import dev.kindred.datastore.Key
@param Family family
@param Key current
<li>
  <a class="key${family.exists() ? "" : " absent"}" href="${Links.to("/entity", family.key())}" aria-current="${family.key().equals(current) ? "page" : null}">${family.label()}</a>
  @if(!family.children().isEmpty())
    <ul>@for(Family child : family.children())@template.family(family = child, current = current)@endfor</ul>
  @endif
</li>
