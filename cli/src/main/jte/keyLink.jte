@import dev.kindred.cli.internal.view.Links
@import dev.kindred.datastore.Key
@import dev.kindred.datastore.KeyText
@param Key key
<a class="key" href="${Links.to("/entity", key)}">${KeyText.format(key)}</a>
