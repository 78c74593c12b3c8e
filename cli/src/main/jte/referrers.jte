@import dev.kindred.cli.internal.admin.Admin
@import dev.kindred.cli.internal.admin.Display
@import dev.kindred.datastore.Key
@import java.util.List
@param String id
@param String heading
@param List<Key> keys
@if(!keys.isEmpty())
  <div class="card padded" id="${id}">
    <h2 class="label">${heading}: ${Display.entities(keys.size())}@if(keys.size() > Admin.LISTED_KEYS), of which these are the first@endif</h2>
    <ul class="tree">@for(Key key : keys.subList(0, Math.min(keys.size(), Admin.LISTED_KEYS)))<li>@template.keyLink(key = key)</li>@endfor</ul>
  </div>
@endif
