defaults:
  render: auto
  expect: { selector: li.job }
  browser:
    click: ["#accept"]
    more: button.more
    capture: "/api/jobs*"
  extract:
    jobs: { each: "script[data-response]::json/items", fields: { id: /id, title: /title } }
