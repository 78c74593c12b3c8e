@import dev.kindred.blog.web.Visit
@param Visit visit
<input type="hidden" name="token" value="${visit.formToken()}">
<input type="hidden" name="form_id" value="${visit.newFormId()}">
