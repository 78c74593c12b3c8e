@import java.util.Map
@param String action
@param Map<String, String> carried
@param String secret = null
<!DOCTYPE html>
<html lang="en">
<head>@template.head(title = "Not saved yet")</head>
<body>
  <main class="alone card padded">
    <h1>Not saved yet</h1>
    <p role="alert">This form is from before the console was restarted. What you typed is kept in this page.</p>
    <form method="post" action="${action}">
      @for(var field : carried.entrySet())<input type="hidden" name="${field.getKey()}" value="${field.getValue()}">@endfor
      @if(secret == null)
        <label for="token">The URL that the console printed at its latest start, or the token in it</label>
      @else
        <input type="hidden" name="csrf" value="${secret}">
      @endif
      <p class="row">
        @if(secret == null)<input class="grows" type="password" id="token" name="token" autocomplete="off" required>@endif
        <button>Send again</button>
      </p>
    </form>
  </main>
</body>
</html>
