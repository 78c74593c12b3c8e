@import dev.kindred.cli.internal.view.KeyTree
@import dev.kindred.cli.internal.view.Links
@import dev.kindred.datastore.Key
@param KeyTree family
@param Key current
<li>
  <a class="key${family.exists() ? "" : " absent"}" href="${Links.to("/entity", family.key())}" aria-current="${family.key().equals(current) ? "page" : null}">${family.label()}</a>
  @if(!family.children().isEmpty() || family.cut())
    <ul>@for(KeyTree child : family.children())@template.family(family = child, current = current)@endfor@if(family.cut())<li><a href="${Links.descendants(family.key())}">and more</a></li>@endif</ul>
  @endif
</li>
