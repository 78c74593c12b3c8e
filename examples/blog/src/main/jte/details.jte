@import dev.kindred.blog.domain.Author
@import dev.kindred.blog.web.Show
@import java.time.Instant
@param Author author
@param Instant posted
@if(author.website() != null)
  · <a href="${author.website()}" rel="nofollow ugc">website</a>
@endif
· <time datetime="${posted.toString()}">${Show.date(posted)}</time>
