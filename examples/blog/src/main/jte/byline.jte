@import dev.kindred.blog.domain.Entry
@import dev.kindred.blog.web.Show
@param Entry entry
<p class="meta">
  <a href="${Show.authorLink(entry.author().name())}"><bdi>${entry.author().name()}</bdi></a>
  @template.details(author = entry.author(), posted = entry.posted())
</p>
